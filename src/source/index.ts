export { findBaseCommits, readBase, readCommittedFile, type BaseCommits } from "./base.js";
export { readFolder, readWorkTreeFile, sourceFileAt } from "./folder.js";
export { findRepository, repositoryNameOf, type Repository } from "./repository.js";
export { revisionOf } from "./revision.js";
export { saveAll } from "./save.js";
export { causeOf, SourceError } from "./source-error.js";
