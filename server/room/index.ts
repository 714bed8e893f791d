export { polyfillWebSocket } from "./colyseus-compat/host.js";
export { guardHttp } from "./colyseus-compat/http.js";
export { MAX_MESSAGE_BYTES, type NavigationLimits } from "./limits.js";
export type { ClientOrder, NavigationOptions, UnitInfo, Verdict } from "./options.js";
export { NavigationPlugin } from "./plugin.js";
export { FilteredNavState, NavState } from "./sync/state.js";
