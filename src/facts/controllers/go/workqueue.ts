/** In a file of its own, so that the early exit can name it without loading the parser. */
export const WORKQUEUE = "k8s.io/client-go/util/workqueue";
