/** The names take the room that the other columns leave. */
const NAME_REM = { least: 13, most: 32 };
const CELL_REM = 2;
/** The page's margins, and a scroll bar. */
const MARGINS_REM = 3;
const PHONE_REM = 44;

const COMMON = `
:root {
  color-scheme: light dark;
  --page: #fff; --raised: #f3f5f7; --line: #d5dae0; --text: #1c2128; --aside: #56606b; --link: #0a58ca;
  --error: #b3202c; --on-error: #fff; --warning: #7a4f00; --warning-fill: #ffe29a;
  --note: #0b5a86; --note-fill: #d9edfb; --fixed: #16692f;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #12161c; --raised: #1d232c; --line: #353d48; --text: #e4e9ef; --aside: #a0aab6; --link: #7db7ff;
    --error: #ff8f8a; --on-error: #2b0507; --warning: #ffd27a; --warning-fill: #4d3a0d;
    --note: #a5d8ff; --note-fill: #16364f; --fixed: #74d68c;
  }
}
* { box-sizing: border-box; }
body {
  margin: 0 auto; padding: 1rem; max-width: max(64rem, var(--table) + 2rem); overflow-wrap: anywhere;
  background: var(--page); color: var(--text); font: 1rem/1.45 system-ui, sans-serif;
}
h1 { margin: 0; font-size: 1.6rem; }
h2 { margin: 1.75rem 0 0.5rem; font-size: 1.25rem; }
h3, h4 { margin: 0; }
p { margin: 0.3rem 0; }
ul { margin: 0; padding: 0; list-style: none; }
a { color: var(--link); }
code { font: 0.875em ui-monospace, monospace; }
summary { padding: 0.15rem 0; cursor: pointer; }
nav a { display: inline-block; padding: 0.3rem 1rem 0.3rem 0; }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
.verdict { font-size: 1.15rem; font-weight: 600; }
.aside, .commit, .blank, .legend { color: var(--aside); font-size: 0.875rem; font-weight: 400; }
.legend .key { margin-left: 0.5rem; white-space: nowrap; }

.badge { display: inline-block; padding: 0 0.4rem; border: 1px solid transparent; border-radius: 0.3rem; font-size: 0.85rem; text-decoration: none; }
/* A fill, an outline and a dashed outline tell them apart without colour too. */
.badge.error { background: var(--error); color: var(--on-error); }
.badge.warning { background: var(--warning-fill); color: var(--warning); border-color: currentColor; }
.badge.note { background: var(--note-fill); color: var(--note); }
.badge.waived { color: var(--aside); border: 1px dashed; }
.badge.unknown { color: var(--aside); }
.badge.new { color: var(--error); border-color: currentColor; }
.badge.fixed { color: var(--fixed); border-color: currentColor; }
.error-text { color: var(--error); }
.warning-text { color: var(--warning); }
.fixed-text, .clean { color: var(--fixed); }

.matrix { border-collapse: separate; border-spacing: 0; }
.matrix .name { text-align: left; font-weight: 600; }
.matrix .name a, .matrix .total a { text-decoration: none; }
.matrix a:hover { text-decoration: underline; }
.matrix .total a { color: inherit; font-weight: 600; }
.matrix .commit { white-space: nowrap; font-size: 0.75rem; }
.matrix .notice { color: var(--aside); font-size: 0.875rem; }
.matrix tbody tr:is(:target, :focus-within) { background: var(--raised); }

.rules > li { display: flex; flex-wrap: wrap; gap: 0 1.5rem; padding: 0.4rem 0; border-bottom: 1px solid var(--line); }
.rules > li > div { flex: 1 1 24rem; }
.rules .aside { display: block; }
.rules details { flex: 0 1 28rem; }
.rules details li { padding: 0.15rem 1rem; }

.repository { margin-bottom: 1.5rem; }
.repository > header {
  position: sticky; top: 0; display: flex; align-items: baseline; gap: 0.75rem; padding: 0.5rem 0.75rem;
  background: var(--raised); border-bottom: 1px solid var(--line); white-space: nowrap;
}
.repository h3 { white-space: normal; font-size: 1.05rem; }
.repository > :is(p, details) { padding: 0 0.75rem; }
.repository details { color: var(--aside); font-size: 0.875rem; }
.repository details li { padding: 0.15rem 0 0.15rem 1rem; }
.back { margin-left: auto; font-size: 0.875rem; }
.part { margin: 0.75rem 0; padding: 0 0.5rem; border-left: 0.25rem solid transparent; }
.part, .repository :is(a, summary) { scroll-margin-top: 5.5rem; }
.part:target { border-color: var(--link); outline: 0; }
.part h4 code { font-size: 1em; font-weight: 700; }
.part > ul > li { padding: 0.45rem 0; border-top: 1px solid var(--line); }
.part p { max-width: 52rem; }
@media (max-width: ${PHONE_REM}rem) {
  .repository > header { flex-wrap: wrap; gap: 0 0.75rem; padding: 0.3rem 0.75rem; }
  .repository h3 { flex-basis: 100%; font-size: 0.95rem; }
}
`;

const GRID = `
.matrix { width: 100%; max-width: var(--table); table-layout: fixed; font-size: 0.9rem; }
.matrix thead { position: sticky; top: 0; background: var(--page); }
.matrix thead th { padding: 0.3rem 0; vertical-align: bottom; }
.matrix :is(td, th) { border-bottom: 1px solid var(--line); }
.matrix td { padding: 0.15rem 0.1rem; text-align: center; }
.matrix .narrow { width: ${CELL_REM}rem; }
.matrix .name { padding: 0.2rem 0.3rem; }
.matrix .first { border-left: 1px solid var(--line); }
.matrix .family { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; font-size: 0.8rem; }
.matrix .turned span {
  display: inline-block; max-height: 10rem; overflow: hidden; text-overflow: ellipsis; white-space: nowrap;
  writing-mode: vertical-rl; rotate: 180deg; font-size: 0.8rem; font-weight: 500;
}
.matrix .hit a, .matrix .total a { display: block; padding: 0.1rem 0; white-space: nowrap; font-size: 0.8rem; }
.matrix td.notice { padding-left: 0.75rem; text-align: left; }
.matrix .label, .matrix .clean { display: none; }
.matrix tbody tr:hover { background: var(--raised); }
.matrix tbody :is(tr, a) { scroll-margin-top: 13rem; }
`;

const CARDS = `
.matrix, .matrix tbody { display: block; }
.matrix :is(colgroup, thead), .legend .of-grid { display: none; }
.matrix tbody tr { display: flex; flex-wrap: wrap; gap: 0.3rem 0.4rem; padding: 0.6rem 0; border-bottom: 1px solid var(--line); }
.matrix :is(td, th) { display: block; padding: 0; }
.matrix td.blank, .matrix .hit:has(.unknown) { display: none; }
.matrix .name { flex-basis: 100%; }
.matrix .total, .matrix .clean { margin-right: 0.4rem; font-size: 0.9rem; }
.matrix .hit { order: 3; }
.matrix .hit:has(.error) { order: 2; }
.matrix .hit a { padding: 0.2rem 0.5rem; }
/* Breaks the line between the totals and the rules. */
.matrix tr:has(.hit)::after { content: ""; order: 1; flex-basis: 100%; margin-top: -0.3rem; }
`;

/** The overview is a grid on a screen that has room for all its columns, and else a card for each repository. */
export function styleFor(columns: number): string {
  const cellsRem = columns * CELL_REM;
  const hasRoom = `(min-width: ${Math.max(PHONE_REM, NAME_REM.least + cellsRem + MARGINS_REM)}rem)`;
  return `${COMMON}:root { --table: ${NAME_REM.most + cellsRem}rem; }\n@media ${hasRoom} {${GRID}}\n@media not ${hasRoom} {${CARDS}}\n`;
}
