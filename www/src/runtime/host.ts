/** What differs between a browser and Node. */

export interface WorkerEvents<Reply> {
  onReply(reply: Reply): void;
  onCrash(cause: string): void;
}

export interface WorkerHandle {
  send(request: object, moved?: ArrayBuffer[]): void;
  end(): void;
}

export interface Host {
  cores: number;
  /** The address of a file that a caller named with a string. */
  locate(file: string): URL;
  fetch(url: URL, init: RequestInit): Promise<Response>;
  /** A copy of a caller's blob that a worker can read, where it may not be able to read the blob itself. */
  portable?(file: Blob): Promise<Blob>;
  startWorker<Reply>(source: string, events: WorkerEvents<Reply>): WorkerHandle;
}
