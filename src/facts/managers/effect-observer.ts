// Records what code does outside any request.
import type { GoFunction } from "../../lang/go/index.js";
import { only, type ExternalCall, type ObjectValue, type Value } from "../../lang/go/interpret/index.js";
import { clientSourceOf, EffectRecorder, LibraryObserver, mayBearOnRequests } from "../controllers/go/index.js";

export class EffectObserver extends LibraryObserver {
  protected readonly effects = new EffectRecorder(this.run);

  override call(call: ExternalCall): readonly Value[] | undefined {
    return this.valuesFromLibrary(call) ?? this.effects.call(call).results;
  }

  shouldEnter(func: GoFunction, args: readonly Value[]): boolean {
    return mayBearOnRequests(func, args);
  }

  distinguish(object: ObjectValue): string {
    return clientSourceOf(this.run, only(object)).origin;
  }
}
