/**
 * What a file has to do with tests.
 * - `fixture`: a test itself, or data that only tests read. Nothing in it runs in a cluster.
 * - `test-folder`: any other file below `test/` or `e2e/`. Projects keep real controllers and scripts there too.
 */
export type TestRole = "fixture" | "test-folder";

const FIXTURE = /(^|\/)(testdata|__tests__|__mocks__|__fixtures__)\/|_test\.go$|[.-](test|spec|e2e|cy)\.[cm]?[jt]sx?$/;
const TEST_FOLDER = /(^|\/)(tests?|e2e)\//;

export function testRoleOf(path: string): TestRole | undefined {
  if (FIXTURE.test(path)) return "fixture";
  return TEST_FOLDER.test(path) ? "test-folder" : undefined;
}

/** A mock or a fake may stand beside the code that it imitates, but no shipped program calls it. */
export function isTestDouble(path: string): boolean {
  return /(^|[/_])(mock|fake)/i.test(path);
}
