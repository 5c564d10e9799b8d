/** What differs between a browser and Node. */
import type { Reply, Request } from "./protocol";

export interface WorkerEvents {
  onReply(reply: Reply): void;
  onCrash(cause: string): void;
}

export interface WorkerHandle {
  send(request: Request): void;
  end(): void;
}

export interface Host {
  cores: number;
  /** The address of a model that a caller named with a string. */
  locate(model: string): URL;
  fetch(url: URL, init: RequestInit): Promise<Response>;
  startWorker(source: string, events: WorkerEvents): WorkerHandle;
}
