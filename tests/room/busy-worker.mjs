// A worker that never comes back from its first piece of work.
Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
