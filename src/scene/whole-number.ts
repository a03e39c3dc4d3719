/** A count as people type it: `1000`, `1,000`, `1e6`, `2.5e3` or `2^32`, exactly. */
export function wholeNumber(text: string): bigint | undefined {
  const plain = text.trim().replace(/[,_](?=\d{3}(?!\d))/g, "");
  const power = /^(\d{1,20})(?:\^|\*\*)(\d{1,4})$/.exec(plain);
  if (power) return BigInt(power[1]) ** BigInt(power[2]);
  const decimal = /^(\d+)(?:\.(\d*?)0*)?(?:e\+?(\d{1,4}))?$/i.exec(plain);
  if (!decimal) return undefined;
  const [, whole, fraction = "", exponent = "0"] = decimal;
  const zeros = Number(exponent) - fraction.length;
  return zeros < 0 ? undefined : BigInt(whole + fraction + "0".repeat(zeros));
}
