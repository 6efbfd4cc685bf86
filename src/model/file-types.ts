/** The extensions that `kubectl apply -f FOLDER` reads. */
export function isYamlOrJson(path: string): boolean {
  return /\.(ya?ml|json)$/i.test(path);
}

/** Also true of a template that renders to such a file, as `values.yaml.gotmpl` and `job.yml.j2` do. */
export function isYamlOrJsonSource(path: string): boolean {
  return isYamlOrJson(path.replace(/\.(tmpl|tpl|gotmpl|in|j2)$/i, ""));
}
