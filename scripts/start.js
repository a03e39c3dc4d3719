/** `npm start`: builds if need be, and then is `cellwright open`. */

const parent = process.ppid;
await import("./build.js");
// npm passes a request to end only to the shell that it runs us in, and some shells do not pass it on.
setInterval(() => process.ppid === parent || process.exit(), 250).unref();
// npm runs scripts in the package's folder, but a file is named from where the user stands.
process.chdir(process.env.INIT_CWD ?? ".");
process.argv.splice(2, 0, "open");
await import("../dist/cli.js");
