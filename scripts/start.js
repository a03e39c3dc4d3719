/** `npm start`: builds, then is `cellwright open`. In one process, so that ending npm ends the server. */

await import("./build.js");
// npm runs scripts in the package's folder, but a file is named from where the user stands.
process.chdir(process.env.INIT_CWD ?? ".");
process.argv.splice(2, 0, "open");
await import("../dist/cli.js");
