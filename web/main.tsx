import { render } from "preact";
import "./styles/index.css";
import { listen } from "./state/input.ts";
import { openFirstWorld } from "./state/sources.ts";
import { App } from "./ui/app.tsx";

render(<App />, document.body);
listen();
openFirstWorld();
