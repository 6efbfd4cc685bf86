import fc from "fast-check";
import { expect, test } from "vitest";
import { ByteSearch } from "../../src/model/byte-search.js";

test("it finds what `includes` finds, before and after it has built its filter", () => {
  const text = (maxLength: number) => fc.string({ unit: fc.constantFrom(..."abX(\né"), maxLength, size: "max" });
  const property = fc.property(text(600), fc.array(text(9), { minLength: 30, maxLength: 30 }), (content, markers) => {
    const search = new ByteSearch(Buffer.from(content));
    const all = [
      ...markers,
      content,
      ...[0, 1, 2, 3, 4].flatMap((start) => [5, 7, 8].map((length) => content.substr(start, length))),
      content.slice(-5),
      content.slice(-7),
    ];
    expect(all.map((marker) => search.holds(marker))).toEqual(all.map((marker) => content.includes(marker)));
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
