/** The running pi's own copies. An import would fail where pi is not beside us, or load a second pi where it is. */
export interface PiModules {
  agent: typeof import("@earendil-works/pi-coding-agent");
  tui: typeof import("@earendil-works/pi-tui");
}
