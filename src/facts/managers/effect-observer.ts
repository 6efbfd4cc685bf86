// Records what code does outside any request.
import { only, type ExternalCall, type ObjectValue, type Value } from "../../lang/go/interpret/index.js";
import { clientSourceOf, EffectRecorder, LibraryObserver } from "../controllers/go/index.js";

export class EffectObserver extends LibraryObserver {
  protected readonly effects = new EffectRecorder(this.run);

  override call(call: ExternalCall): readonly Value[] | undefined {
    return this.valuesFromLibrary(call) ?? this.effects.call(call).results;
  }

  distinguish(object: ObjectValue): string {
    return clientSourceOf(this.run, only(object)).origin;
  }
}
