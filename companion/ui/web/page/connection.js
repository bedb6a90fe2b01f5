// The connection to the table, which comes back by itself.
import { PolledSocket } from "./polling.js";

const REASONS = { 1008: "fast", 1013: "full", 4001: "replaced", 4002: "renewed" };
const QUIET = 3000; // milliseconds of silence after which the table is asked for a sign of life
const TIMEOUT = 4000; // and how long it has to answer

export class Connection {
  // `greeting` returns the first message. `onDown` gets the name of a text that says why.
  // `polls` is for a browser whose WebSocket never opens.
  constructor(greeting, onFrame, onDown, polls) {
    Object.assign(this, { greeting, onFrame, onDown, polls, socket: null, failures: 0, timer: 0 });
    this.unopened = 1; // attempts in a row that never opened though the table answered; at first, one is enough
    document.addEventListener("visibilitychange", () => document.hidden || this.wake());
    addEventListener("online", () => this.wake());
    addEventListener("pageshow", (event) => event.persisted && this.wake());
    this.open();
  }

  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }

  // After a locked screen the connection may be dead without knowing it.
  wake() {
    if (!this.socket) this.open();
    else if (this.socket.readyState === WebSocket.OPEN) this.ask(TIMEOUT / 4);
  }

  poll() {
    this.polls = true;
    this.unopened = 0;
    this.drop();
    this.open();
  }

  open() {
    const address = new URL("line", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = (this.socket = this.polls ? new PolledSocket() : new WebSocket(address));
    socket.onopen = () => {
      this.unopened = -1; // the end of this one does not count
      this.send(this.greeting());
    };
    socket.onclose = (event) => this.lose(REASONS[event.code] ?? "lost");
    socket.onmessage = (event) => {
      const message = JSON.parse(event.data);
      this.failures = 0;
      this.after(QUIET, () => this.ask(TIMEOUT));
      if (message.frame % 4 === 0) this.send({ do: "seen", frame: message.frame });
      if (message.frame) this.onFrame(message);
    };
    this.after(TIMEOUT, () => this.lose("lost"));
  }

  ask(timeout) {
    this.send({ do: "ping" });
    this.after(timeout, () => this.lose("lost"));
  }

  drop() {
    clearTimeout(this.timer);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
    this.socket = null;
  }

  get blocked() {
    return !this.polls && this.unopened >= 2;
  }

  async lose(reason) {
    this.drop();
    this.onDown(this.blocked ? "blocked" : reason);
    if (reason === "replaced" || reason === "renewed") return;
    const pause = reason === "lost" ? Math.min(2000, 100 * 2 ** this.failures++) : 2000;
    // A hidden tab waits until it is looked at, or it would take the seat from the one in use.
    this.after(pause, () => document.hidden || this.open());
    // A browser does not tell why a WebSocket was refused, but a plain request shows a changed secret.
    const answer = await fetch("./", { method: "HEAD", signal: AbortSignal.timeout?.(TIMEOUT) }).catch(() => null);
    if (this.socket?.readyState === WebSocket.OPEN) return;
    const wasBlocked = this.blocked;
    this.unopened = answer?.ok ? this.unopened + 1 : 0;
    if (this.blocked !== wasBlocked) this.onDown(this.blocked ? "blocked" : reason);
    if (answer?.status !== 404) return;
    if (!this.socket) clearTimeout(this.timer);
    this.onDown("renewed");
  }

  after(delay, job) {
    clearTimeout(this.timer);
    this.timer = setTimeout(job, delay);
  }
}
