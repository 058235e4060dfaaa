// A socket to the note's room that comes back by itself.

import { type News, OUTSIDE, REFUSED } from "./protocol";

/** The room says something every 20 seconds. */
const SILENCE = 50_000;
const [SHORTEST_PAUSE, LONGEST_PAUSE] = [200, 5_000];
const BUSY_PAUSE = 30;

export interface Listener {
  /** Nothing while it is too early to connect. */
  address(): string | undefined;
  /** While it is, messages wait. */
  isBusy(): boolean;
  news(news: News): void;
  update(update: Uint8Array, isOutside: boolean): void;
  closed(isRefusal: boolean): void;
}

export class Socket {
  private socket?: WebSocket;
  private timer = 0;
  private failures = 0;
  private waiting: (string | ArrayBuffer)[] = [];
  private readonly listening = new AbortController();

  constructor(private readonly listener: Listener) {
    const { signal } = this.listening;
    addEventListener("online", () => this.socket ?? this.connect(), { signal });
    addEventListener("offline", () => this.restart(), { signal });
    this.timer = window.setTimeout(() => this.connect());
  }

  send(message: Uint8Array | string): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(message as Uint8Array<ArrayBuffer> | string);
  }

  restart(isRefusal = false): void {
    this.drop();
    const pause = Math.min(LONGEST_PAUSE, SHORTEST_PAUSE * 2 ** this.failures++);
    this.timer = window.setTimeout(() => this.connect(), pause * (0.5 + Math.random() / 2));
    this.listener.closed(isRefusal);
  }

  destroy(): void {
    this.listening.abort();
    this.drop();
  }

  private connect(): void {
    this.drop();
    const address = navigator.onLine ? this.listener.address() : undefined;
    if (!address) return void (this.timer = window.setTimeout(() => this.connect(), SHORTEST_PAUSE / 2));
    const socket = (this.socket = new WebSocket(location.origin.replace("http", "ws") + address));
    socket.binaryType = "arraybuffer";
    socket.onclose = ({ code }) => this.restart(code === REFUSED);
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) => {
      this.failures = 0;
      this.expectMore();
      if (this.waiting.push(data) === 1) this.deliver();
    };
    this.expectMore();
  }

  private deliver(): void {
    if (this.listener.isBusy() && this.waiting.length > 0) return void setTimeout(() => this.deliver(), BUSY_PAUSE);
    for (let data; (data = this.waiting.shift()) !== undefined;) {
      if (typeof data === "string") this.listener.news(JSON.parse(data) as News);
      else this.listener.update(new Uint8Array(data, 1), new Uint8Array(data)[0] === OUTSIDE);
    }
  }

  private expectMore(): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => this.restart(), SILENCE);
  }

  private drop(): void {
    const { socket } = this;
    clearTimeout(this.timer);
    [this.socket, this.waiting] = [undefined, []];
    if (!socket) return;
    socket.onclose = socket.onmessage = null;
    // Closing one that is still opening is reported as an error.
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  }
}
