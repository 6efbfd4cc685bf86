import { EnvHttpProxyAgent, setGlobalDispatcher } from "undici";

/** Has `fetch` honour HTTPS_PROXY, HTTP_PROXY and NO_PROXY, which Node 20 ignores. */
export function useProxy(environment: Readonly<Record<string, string | undefined>>): void {
  function proxyUrl(name: string): string {
    const url = environment[name.toLowerCase()] || environment[name] || "";
    // The message leaves the value out, since it may hold a password.
    if (url && !(/^https?:\/\//i.test(url) && URL.canParse(url)))
      throw new Error(`${name} must be a URL, such as http://proxy.example.com:3128.`);
    return url;
  }
  const noProxy = environment.no_proxy || environment.NO_PROXY || "";
  setGlobalDispatcher(
    new EnvHttpProxyAgent({ httpProxy: proxyUrl("HTTP_PROXY"), httpsProxy: proxyUrl("HTTPS_PROXY"), noProxy }),
  );
}
