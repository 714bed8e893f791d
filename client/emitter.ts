type Listener<Value> = (value: Value) => void;

export class Emitter<Events> {
  // Lists are replaced, never changed, so a listener may subscribe or unsubscribe during an event.
  private readonly listeners: { [Name in keyof Events]?: Listener<Events[Name]>[] } = {};

  on<Name extends keyof Events>(name: Name, listener: Listener<Events[Name]>): () => void {
    this.listeners[name] = [...(this.listeners[name] ?? []), listener];
    return () => {
      this.listeners[name] = this.listeners[name]?.filter((other) => other !== listener);
    };
  }

  emit<Name extends keyof Events>(name: Name, value: Events[Name]): void {
    for (const listener of this.listeners[name] ?? []) {
      try {
        listener(value);
      } catch (error) {
        // A fault in the game's listener must not leave a patch half read or a promise unsettled.
        console.error(error);
      }
    }
  }
}
