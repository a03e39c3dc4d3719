import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { describeWith } from "../programs.js";
import { CLI, test, until } from "./commands.js";

describeWith("tmux", "in a real terminal", (program) => {
  /** Runs a command in a shell that afterwards prints its exit code and the terminal's settings. */
  function terminal(desk, line, { width = 80, height = 24 } = {}) {
    const env = { ...process.env, LC_ALL: "C.UTF-8", XDG_STATE_HOME: desk.folder, SHELL: "/bin/sh" };
    const tmux = (...args) =>
      execFileSync(program, ["-u", "-f", "/dev/null", "-S", desk.path("tmux"), ...args], { env, encoding: "utf8" });
    desk.write(
      "start.sh",
      `trap : INT
      before=$(stty -g)
      sh -c 'echo $$ > pid; exec "$@"' sh "${process.execPath}" "${CLI}" ${line}
      code=$?
      [ "$before" = "$(stty -g)" ] && echo "exit $code, restored" || echo "exit $code, broken"
      read -r line`,
    );
    tmux("new", "-d", "-c", desk.folder, "-x", String(width), "-y", String(height), "sh start.sh");
    desk.cleanups.push(() => tmux("kill-server"));
    const screen = () => tmux("capture-pane", "-p");
    const shows = (pattern) => until(() => pattern.exec(screen()));
    return {
      tmux,
      screen,
      shows,
      press: (...keys) => tmux("send-keys", ...keys),
      async endsWith(code) {
        expect((await shows(/exit \d+, \w+/))[0]).toBe(`exit ${code}, restored`);
        expect(tmux("display", "-p", "#{alternate_on} #{cursor_flag} #{wrap_flag} #{mouse_any_flag}")).toBe(
          "0 1 1 0\n",
        );
      },
    };
  }

  test("Totris takes keys, waits in a small window, and keeps the best score", async ({ desk }) => {
    const { shows, press, tmux, endsWith } = terminal(desk, "play totris --seed 1", { width: 30, height: 12 });
    await shows(/too small/);
    tmux("resize-window", "-x", "80", "-y", "24");
    await shows(/Sum.*Next/);
    press("Up", ...Array(9).fill("Left"), "Space");
    await shows(/│ (-\d) +││ \1 │\n *└/);
    press("p");
    await shows(/Paused/);
    press("q");
    await endsWith(0);
    expect(JSON.parse(desk.text("cellwright/scores.json")).Totris).toBeGreaterThan(0);
  });

  test("the growth animation shows its seed until it is started, and steps", async ({ desk }) => {
    const { shows, press, screen, endsWith } = terminal(desk, "play growth --param shape=square");
    await shows(/Press space to start/);
    expect(screen()).toMatch(/ ▄{4}\n +█{4}\n +▀{4}\n| █{4}\n +█{4}\n/);
    press("n", "n");
    await shows(/generation 2 .*paused/);
    press("C-c");
    await endsWith(0);
  });

  test("keys work when the pattern came through standard input", async ({ desk }) => {
    desk.write("a.rle", "bo$2bo$3o!");
    const { shows, press, endsWith } = terminal(desk, "play - < a.rle");
    await shows(/generation [1-9]/);
    press("p");
    await shows(/paused/);
    press("q");
    await endsWith(0);
  });

  test("a request to end restores the terminal", async ({ desk }) => {
    const { shows, endsWith } = terminal(desk, "play B36/S23");
    await shows(/B36\/S23 +generation [1-9]/);
    process.kill(Number(desk.text("pid")), "SIGTERM");
    await endsWith(143);
  });

  test("a script's error pauses the run and names its line", async ({ desk }) => {
    desk.write("bad.lua", `SCRIPT_TYPE = "GRID"\nfunction world_step() error("\\27[2Joops") end`);
    const { shows, press, endsWith } = terminal(desk, "play bad.lua");
    await shows(/paused.*bad\.lua:2: .*oops/s);
    press("q");
    await endsWith(1);
  });

  test("a long run shows a progress bar, which Ctrl-C clears", async ({ desk }) => {
    const { shows, press, screen, endsWith } = terminal(desk, "run forest-fire --gens 1e12 --out a.rle");
    await shows(/░.* 0% +[\d,]+ of 1,000,000,000,000/);
    press("C-c");
    await endsWith(130);
    expect(screen()).toMatch(/^Stopped at generation [^░]*Saved a\.rle/);
  });
});
