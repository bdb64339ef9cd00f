// Asking Python. One question is out at a time, and those that arise meanwhile give way to the last.

// In milliseconds: how long an outdated answer may be shown undimmed, how long a reply is waited for
// before a newer question goes out anyway, and how long the scene must rest before its path is found.
const GRACE = 150;
const PATIENCE = 1000;
const REST = 250;

export class Solver {
  /** @type {Solved | null} */
  solved = null;
  /** @type {{ question: Question, text: string, pathText: string } | null} */
  #wanted = null;
  #solvedText = "";
  /** @type {{ text: string, breakpoints: number[] | null }} */
  #path = { text: "", breakpoints: null };
  /** The message that is out, if any. Only its reply is heeded. */
  #out = /** @type {{ text: string, time: number } | null} */ (null);
  /** When the wanted question last changed. */
  #changedAt = 0;
  /** When it first left the one that was last sent. */
  #changedSinceSent = Infinity;
  /** When the scene left the one that `solved` is of. */
  #outdatedSince = Infinity;
  #wasStale = false;
  #asker = Math.random();
  #timer = setInterval(() => this.#tick(), 50);

  /**
   * @param {Host["ask"]} ask
   * @param {() => void} changed Called when there may be something new to show.
   */
  constructor(ask, changed) {
    this.ask = ask;
    this.changed = changed;
  }

  /** Whether `solved` answers the latest question. */
  get current() {
    return this.#solvedText === this.#wanted?.text;
  }

  /** Whether it has been out of date for long enough to mislead. */
  get stale() {
    return !this.current && performance.now() - this.#outdatedSince > GRACE;
  }

  /** Those of the latest scene, or null while they are not known. */
  get breakpoints() {
    return this.#path.text === this.#wanted?.pathText ? this.#path.breakpoints : null;
  }

  /** Whether the path is yet to be found. */
  get tracing() {
    return this.#path.text !== this.#wanted?.pathText && !!this.solved?.answer.panes;
  }

  /**
   * @param {Question} question
   * @param {number} most The greatest C at which to look for breakpoints.
   */
  want(question, most) {
    const text = JSON.stringify({ ask: "solve", ...question });
    const pathText = JSON.stringify({ ask: "path", scene: { ...question.scene, C: 1 }, most });
    if (text !== this.#wanted?.text) {
      this.#changedAt = performance.now();
      this.#changedSinceSent = Math.min(this.#changedSinceSent, this.#changedAt);
      if (this.current || !this.#wanted) this.#outdatedSince = this.#changedAt;
    }
    this.#wanted = { question, text, pathText };
    this.#next();
  }

  /** Ask afresh, as replies may have been lost with the connection. */
  reset() {
    this.#out = null;
    this.#solvedText = this.#path.text = "";
  }

  close() {
    clearInterval(this.#timer);
    this.#wanted = null;
  }

  #tick() {
    if (this.stale !== this.#wasStale) this.changed();
    this.#wasStale = this.stale;
    this.#next();
  }

  #next() {
    if (!this.#wanted) return;
    const { question, text, pathText } = this.#wanted;
    const now = performance.now();
    if (!this.current) {
      this.#send(text, (answer) => {
        if (this.current) return; // the scene went back to the one that is shown
        this.solved = { question, answer };
        this.#solvedText = text;
        this.#outdatedSince = this.#changedSinceSent;
        this.#wasStale = false;
      });
    } else if (this.tracing && now - this.#changedAt > REST) {
      this.#send(pathText, ({ breakpoints = null }) => {
        this.#path = { text: pathText, breakpoints };
      });
    }
  }

  /** @type {(text: string, take: (reply: any) => void) => Promise<void>} */
  async #send(text, take) {
    const time = performance.now();
    if (this.#out && (this.#out.text === text || time - this.#out.time < PATIENCE)) return;
    const out = (this.#out = { text, time });
    this.#changedSinceSent = Infinity;
    const reply = await this.ask({ ...JSON.parse(text), asker: this.#asker });
    if (this.#out !== out) return; // it is late, and a newer one has gone out
    this.#out = null;
    if (!reply.waiting) {
      take(reply);
      this.changed();
    }
    this.#next();
  }
}
