// The texts that a Go file must hold to be worth parsing.

export const APPLY_PACKAGE = "kubectl/pkg/cmd/apply";
export const PRUNE_OPTION = "WithApplyPrune";
