/** Rule text as people type and paste it. */

/** Without spaces of any kind, and with the dashes and dots that word processors replace put back. */
export function tidy(text: string): string {
  return text
    .replace(/[\s\u200b\u2060]/g, "")
    .replace(/[\u2010-\u2015\u2212]/g, "-")
    .replace(/\u2026/g, "..");
}

/** What is left of a name when its case, spaces and punctuation do not matter. */
export function looseName(name: string): string {
  return name.toLowerCase().replace(/[\s_'’&-]/g, "");
}

/** The user's text for a message: short, in quotes, and with control characters escaped. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
