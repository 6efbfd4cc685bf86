// Records what code does outside any request.
import type { Call, GoFunction } from "../../lang/go/index.js";
import type { ExternalCall, ObjectValue, Value } from "../../lang/go/interpret/index.js";
import {
  describeClient,
  EffectRecorder,
  LibraryObserver,
  mayBearOnRequests,
  onlyMakesMessage,
} from "../controllers/go/index.js";

export class EffectObserver extends LibraryObserver {
  protected readonly effects = new EffectRecorder(this.run);

  override call(call: ExternalCall): readonly Value[] | undefined {
    return this.valuesFromLibrary(call) ?? this.effects.call(call).results;
  }

  /** At start-up, what becomes of an error decides what is certain. */
  skipsCall(name: string, call: Call): boolean {
    return this.run.onlyLists && onlyMakesMessage(this.run.frame.file, name, call);
  }

  shouldEnter(func: GoFunction, args: readonly Value[]): boolean {
    return mayBearOnRequests(func, args);
  }

  distinguish(object: ObjectValue): string {
    return describeClient(this.run, object);
  }
}
