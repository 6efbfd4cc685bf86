import { addsPackage, defineRule, remember } from "../../src/model/index.js";
import type { Facts, Fix, Scheme, SchemeUse, SchemeUses } from "../../src/model/index.js";
import { conforms, describeDoubt, unknown, violates, violationsOf, type Judgement, type Verdict } from "./verdict.js";

export default defineRule({
  id: "wiring/scheme",
  summary: "A manager works with a Go type that its scheme lacks.",
  check: (facts) => violationsOf(judgeSchemes(facts)),
});

/** One manager's uses of one package. */
interface Need {
  readonly program: string;
  readonly scheme: Scheme;
  readonly uses: readonly [SchemeUse, ...SchemeUse[]];
}

const MAX_USES_SHOWN = 4;
const CONSEQUENCES: Readonly<Record<SchemeUse["by"], (use: SchemeUse) => string>> = {
  watch: ({ kind }) => `watches ${kind}, so its manager fails at start-up`,
  webhook: ({ kind }) => `builds a webhook for ${kind}, so it fails at start-up`,
  request: ({ kind, helper }) =>
    `${helper ? `fetches ${kind} through ${helper}` : `uses ${kind} with its client`}, so those calls fail`,
  conversion: ({ kind }) => `converts ${kind} to and from that version, so requests for it fail`,
};

export function judgeSchemes({ schemeUses }: Facts): Verdict[] {
  const needs = new Map<string, Need[]>();
  for (const { program, scheme, items } of schemeUses) {
    for (const path of new Set(items.map((use) => use.package))) {
      const [first, ...others] = items.filter((use) => use.package === path);
      if (scheme && first) remember(needs, path, () => []).push({ program, scheme, uses: [first, ...others] });
    }
  }
  return [...[...needs].flatMap(([path, all]) => judgePackage(path, all)), ...schemeUses.flatMap(judgeUnfollowed)];
}

function judgePackage(path: string, needs: readonly Need[]): Verdict[] {
  const lacking = needs.filter((need) => judge(need).state === "violates");
  return needs.map((need) => {
    const { state, why } = judge(need);
    const verdict = { kind: "api-package", key: path, subject: path, at: need.scheme.at } as const;
    return { ...verdict, ...(state === "violates" ? violates(why, faultOf(path, need, lacking)) : { state, why }) };
  });
}

function judge({ program, scheme, uses }: Need): Judgement {
  const paths = [...new Set(uses.flatMap((use) => [use.package, ...(use.alternatives ?? [])]))];
  const isAdded = scheme.items.some((addition) => paths.some((path) => addsPackage(addition.package, path)));
  if (isAdded) return conforms(`the scheme of ${program} has it`);
  const doubt = paths.map((path) => scheme.mayAlsoHold(path)).find(Boolean);
  return doubt ? unknown(describeDoubt(doubt)) : { state: "violates", why: `the scheme of ${program} lacks it` };
}

/** Programs that share the fault share the finding. */
function faultOf(path: string, { program, scheme, uses: [first] }: Need, lacking: readonly Need[]): Judgement["fault"] {
  const others = [...new Set(lacking.map((need) => need.program))].filter((name) => name !== program);
  const uses = new Map(lacking.flatMap((need) => need.uses).map((use) => [`${use.at.path}:${use.at.line}`, use]));
  return {
    at: scheme.at,
    message:
      `${path} is never added to the scheme of ${program}, which ${CONSEQUENCES[first.by](first)}. ` +
      `Add the package to that scheme${others.length > 0 ? `, and to that of ${others.join(" and ")}` : ""}.`,
    related: [...uses.values()].slice(0, MAX_USES_SHOWN).map(({ at, kind }) => ({ at, note: `uses ${kind}` })),
    fix: () => fixOf(path, lacking),
  };
}

function fixOf(path: string, lacking: readonly Need[]): Fix | undefined {
  const schemes = new Map(lacking.map(({ scheme }) => [`${scheme.at.path}:${scheme.at.line}`, scheme]));
  const edits = [...schemes.values()].map((scheme) => scheme.editsToAdd(path));
  if (!edits.every((each) => each !== undefined)) return undefined;
  return { description: `Add ${path} to the scheme`, edits: edits.flat() };
}

/** What is not followed may use packages that no entry names. */
function judgeUnfollowed({ program, at, unresolved }: SchemeUses): Verdict[] {
  const gap = unresolved.at(-1);
  return gap ? [{ kind: "api-package", key: program, subject: program, at, ...unknown(describeDoubt(gap)) }] : [];
}
