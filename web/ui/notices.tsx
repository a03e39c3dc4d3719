import { CircleAlert, CircleCheck, Info } from "lucide-preact";
import { dismiss, type Notice, notices } from "../state/notices.ts";
import { CloseButton } from "./controls.tsx";

const ICONS = { done: CircleCheck, note: Info, error: CircleAlert };

export function Notices() {
  return (
    <section class="notices" aria-label="Messages" aria-live="polite">
      {notices.value.map((notice) => (
        <Message key={notice.text} notice={notice} />
      ))}
    </section>
  );
}

function Message({ notice }: { notice: Notice }) {
  const { tone, text, action } = notice;
  const Icon = ICONS[tone];
  const act = (): void => {
    dismiss(notice);
    action?.run();
  };
  return (
    <div class={`notice ${tone}`} role={tone === "error" ? "alert" : "status"}>
      <Icon />
      <p>{text}</p>
      {action && (
        <button type="button" onClick={act}>
          {action.label}
        </button>
      )}
      <CloseButton label="Dismiss" onClick={() => dismiss(notice)} />
    </div>
  );
}
