import { spawnSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium, type Browser, type BrowserContextOptions, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { auditJson, fileWith, foldersWith, MARKUP } from "../audit/fixtures.js";
import { CLEAN, CONFIG, FAULTY, FIXED, prune, RULE, script, SCRIPT } from "../bot/fixtures.js";
import { DELETES_SECRET, house, NO_SECRET_DELETES, operator } from "../house/fixtures.js";
import { ctrlvet } from "../support/folders.js";

const DESKTOP = { viewport: { width: 1280, height: 720 } };
const PHONE = { viewport: { width: 360, height: 640 } };
const COMMIT = "c0ffee".padEnd(40, "0");
const LONG_NAME = "an-operator-with-a-name-that-is-far-too-long-for-one-line-of-a-phone";

let browser: Browser;
let html: string | undefined;

beforeAll(async () => {
  const executablePath = process.env.CHROMIUM ?? spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout.trim();
  if (!executablePath) throw new Error("Put chromium on PATH, or set CHROMIUM to its path.");
  browser = await chromium.launch({ executablePath });
});
afterAll(() => browser?.close());

function renderPage(): string {
  const rule = house({ ...NO_SECRET_DELETES, message: MARKUP, url: "javascript:alert(1)" });
  const earlier = fileWith(auditJson(...foldersWith({ mended: FAULTY })).stdout);
  const folders = foldersWith({
    mended: FIXED,
    mixed: { ...FAULTY, "examples/a.sh": script(prune("y")), "examples/b.sh": script(prune("z")) },
    [LONG_NAME]: { [`${"deep/".repeat(30)}deploy.sh`]: script(prune()) },
    "<b>secrets": { ...rule, ...operator(DELETES_SECRET) },
    opaque: { ...rule, ...operator("r.Delete(ctx, platform.Stale(loom))") },
    waived: { [SCRIPT]: script(`# ctrlvet:ignore ${RULE} <script>alert(1)</script>`, prune()) },
    prose: CLEAN,
    broken: { [CONFIG]: "mdoe: advisory" },
  });
  const audit = JSON.parse(auditJson(...folders, "--since", earlier).stdout);
  for (const repository of audit.repositories)
    Object.assign(repository, { commit: COMMIT, url: "https://example.com/r" });
  return ctrlvet(["audit", "--from", fileWith(JSON.stringify(audit)), "--format", "html"]).stdout;
}

async function open(options: BrowserContextOptions) {
  html ??= renderPage();
  const page = await browser.newPage({ ...options, offline: true });
  onTestFinished(() => page.close());
  const events: string[] = [];
  page.on("request", (request) => events.push(request.url()));
  page.on("console", (message) => events.push(message.text()));
  const address = pathToFileURL(fileWith(html, "audit.html")).href;
  await page.goto(address);
  return { page, otherEvents: () => events.filter((event) => event !== address) };
}

const cell = (page: Page, rule: string, name: string) => page.getByRole("link", { name: `${rule} in ${name}:` });

test("it asks for nothing else, and shows a repository's text as text", async () => {
  const { page, otherEvents } = await open(DESKTOP);
  expect(otherEvents()).toEqual([]);
  expect(await page.locator("img, script, h3 b, a:not([href^='#'], [href^='https://example.com/r/'])").count()).toBe(0);
  const text = await page.locator("main").innerText();
  for (const written of [MARKUP.slice(0, 60), "<b>secrets", "<script>alert(1)</script>"])
    expect(text).toContain(written);
});

test("the overview puts the worst first, and lets nothing unchecked pass for clean", async () => {
  const { page } = await open(DESKTOP);
  const rows = await page.locator(".matrix tbody tr").allInnerTexts();
  expect(rows[0]).toMatch(/^broken.*Could not be read/s);
  expect(rows[1]).toMatch(/^mixed/);
  expect(rows.at(-1)).toMatch(/^prose.*Nothing was checked/s);
  expect(await cell(page, RULE, "mixed").innerText()).toBe("1+");
  expect(await cell(page, "house/own", "opaque").innerText()).toBe("?");
});

test("every link within the page has one target", async () => {
  const { page } = await open(DESKTOP);
  const ids = await page.locator("[id]").evaluateAll((elements) => elements.map(({ id }) => `#${id}`));
  const links = await page.locator("a[href^='#']").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  expect(new Set(ids).size).toBe(ids.length);
  expect(ids).toEqual(expect.arrayContaining(links));
});

test.each([DESKTOP, PHONE])("at $viewport.width px, keys lead from a cell to its lines and back", async (screen) => {
  const { page } = await open(screen);
  const focused = page.locator(":focus");
  const start = await cell(page, RULE, "mixed").getAttribute("href");
  for (let presses = 0; presses < 30; presses++) {
    await page.keyboard.press("Tab");
    if ((await focused.getAttribute("href")) === start) break;
  }
  await page.keyboard.press("Enter");
  expect(await page.locator(":target h4").innerText()).toBe(`${RULE} 3`);
  // The repository's heading sticks to the top, and must not cover it.
  const heading = await page.locator("section:has(:target) > header").boundingBox();
  expect((await page.locator(":target").boundingBox()).y).toBeGreaterThanOrEqual(heading.y + heading.height);

  await page.keyboard.press("Tab");
  expect(await focused.getAttribute("href")).toBe(`https://example.com/r/blob/${COMMIT}/${SCRIPT}#L3`);
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  expect(await page.locator("tr:target").innerText()).toMatch(/^mixed/);
});

test.each([320, 768, 1280])("at %i px nothing is wider than the screen", async (width) => {
  const { page } = await open({ viewport: { width, height: 640 } });
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
});

test("on a phone each cell names its rule", async () => {
  const { page } = await open(PHONE);
  expect(await cell(page, RULE, "mixed").innerText()).toBe(`${RULE} 1+`);
});

/** WCAG's relative luminance of a computed colour. */
function luminanceOf(colour: string): number {
  const [red, green, blue] = colour.match(/\d+/g).map((part) => Number(part) / 255);
  const linear = (value: number) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue);
}

test.each(["light", "dark"] as const)("in the %s, all text has WCAG's contrast of 4.5", async (colorScheme) => {
  const { page } = await open({ ...DESKTOP, colorScheme });
  const pairs = await page.locator("body, body *").evaluateAll((elements) =>
    elements.map((element) => {
      let behind: Element = element;
      while (getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)") behind = behind.parentElement;
      return [getComputedStyle(element).color, getComputedStyle(behind).backgroundColor];
    }),
  );
  expect(luminanceOf(pairs[0][1]) < 0.5).toBe(colorScheme === "dark");
  const faint = pairs.filter((pair) => {
    const [darker, lighter] = pair.map(luminanceOf).sort((a, b) => a - b);
    return (lighter + 0.05) / (darker + 0.05) < 4.5;
  });
  expect(faint).toEqual([]);
});
