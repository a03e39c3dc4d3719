import { useSignalEffect } from "@preact/signals";
import { FileUp } from "lucide-preact";
import { dropping } from "../state/input.ts";
import { dialog, sides } from "../state/layout.ts";
import { title } from "../state/work.ts";
import { isGame } from "../state/world.ts";
import { Dialogs } from "./dialogs/dialogs.tsx";
import { Header } from "./header.tsx";
import { Inspector } from "./inspector.tsx";
import { Library } from "./library.tsx";
import { Notices } from "./notices.tsx";
import { Stage } from "./stage.tsx";
import { Transport } from "./transport.tsx";

export function App() {
  useSignalEffect(() => {
    document.title = title.value ? `${title.value} · Cellwright` : "Cellwright";
  });
  return (
    <div class="app">
      <Header />
      {sides.library.value && <Library />}
      <Stage />
      {sides.inspector.value && <Inspector />}
      {!isGame.value && <Transport />}
      {dialog.value ? <Dialogs name={dialog.value} key={dialog.value} /> : <Notices />}
      {dropping.value && (
        <div class="drop-zone">
          <FileUp size={36} />
          Drop a pattern, a world, a script or a .rule file
        </div>
      )}
    </div>
  );
}
