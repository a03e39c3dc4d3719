import { expect, test } from "vitest";
import { lookupAmong } from "../../web/worker/origin.ts";

test.each(["Foo.rule", "foo.table", "Foo.TREE", "foo.lua"])("a pattern's rule Foo is found in a dropped %s", (name) => {
  const dropped = { name, text: "" };
  expect(lookupAmong([dropped, { name: "Bar.table", text: "" }])("Foo")).toBe(dropped);
});
