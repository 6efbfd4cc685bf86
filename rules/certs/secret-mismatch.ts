import { defineRule, isResolved } from "../../src/model/index.js";
import type { Container, Service, Workload } from "../../src/model/index.js";
import { unlessMixed } from "./mixed.js";
import { compareNamespaces, compareTexts, isObjectName, matchOf } from "./names.js";
import type { Match } from "./names.js";
import { describe, violationAt } from "./violations.js";
import type { Evidence } from "./violations.js";
import type { WranglerRequest } from "./wrangler.js";

export default defineRule({
  id: "certs/secret-mismatch",
  summary: "The Secret that wrangler fills is not the one that is served, or two Services fight over it.",
  gates: true,

  check({ certSetups: setups }, settings) {
    return unlessMixed(setups, settings, (request) =>
      violationAt(request, [...wrongMounts(request), ...sharedSecret(request)], "error"),
    );
  },
});

function wrongMounts({ setup, service, secret, references }: WranglerRequest): Evidence[] {
  if (references.length === 0) return [];
  const selected = setup.workloads.flatMap((workload) => selection(service, workload));
  const isOther = (name: string) => compareTexts(name, secret.text) === "different";
  if (!selected.every(({ object }) => object.secretNames.every(isOther))) return [];

  const isCalled = references.some(({ certain }) => certain);
  return selected.flatMap(({ object: workload, certain }) =>
    containersBehind(service, workload).flatMap(({ servingSecrets, hasUnknownFlags }) =>
      servingSecrets.map((mounted) => ({
        certain: certain && isCalled && !hasUnknownFlags && isObjectName(secret.text) && isObjectName(mounted.text),
        fault:
          `wrangler fills Secret ${secret.text} for ${describe(service)}, but ${describe(workload)} serves the ` +
          `certificate of Secret ${mounted.text}, so its pods wait for that Secret or are not trusted`,
        remedy: "Name the same Secret in both places",
        related: [{ at: mounted.at, note: `${describe(workload)} mounts ${mounted.text}` }],
      })),
    ),
  );
}

/** Leaves out a sidecar that listens on other ports. Declaring ports is optional, so one without any stays. */
function containersBehind({ targetPorts }: Service, { containers }: Workload): readonly Container[] {
  const listens = ({ ports }: Container) => ports.some((port) => targetPorts.has(port));
  return containers.some(listens) ? containers.filter((each) => listens(each) || each.ports.length === 0) : containers;
}

function selection({ selector, namespace }: Service, workload: Workload): Match<Workload>[] {
  if (selector.size === 0) return [];
  for (const [label, value] of selector) {
    const has = workload.podLabels.get(label);
    if (has === undefined || compareTexts(has, value) !== "same") return [];
  }
  return matchOf(workload, compareNamespaces(namespace, workload.namespace));
}

function sharedSecret({ service, secret, servicesSharingSecret }: WranglerRequest): Evidence[] {
  const other = servicesSharingSecret.find(({ object }) => dnsNamesDiffer(service, object));
  if (!other) return [];
  return [
    {
      certain: other.certain,
      fault:
        `${describe(service)} and ${describe(other.object)} both ask wrangler for Secret ${secret.text} with ` +
        `different DNS names, so wrangler replaces the certificate over and over`,
      remedy: "Give each Service a Secret of its own",
      related: [
        { at: other.object.wranglerSecret?.at ?? other.object.at, note: `${describe(other.object)} asks for it too` },
      ],
    },
  ];
}

/** The two share a namespace, so its name does not matter. */
function dnsNamesDiffer(a: Service, b: Service): boolean {
  const namespace = a.namespace ?? b.namespace;
  if (compareTexts(a.name, b.name) === "unknown" || ![...a.extraDnsNames, ...b.extraDnsNames].every(isResolved))
    return false;
  const listOf = ({ name, extraDnsNames }: Service) => {
    const own = ["", ".svc", ".svc.cluster.local"].map((zone) => `${name}.${namespace}${zone}`);
    return [...new Set([...own, ...extraDnsNames])].sort().join();
  };
  return listOf(a) !== listOf(b);
}
