// One lasting world for all players. It is saved as it runs, so a restart loses neither heroes nor monsters.
import { fileURLToPath } from "node:url";
import { type Client, definePlugins, Room } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { fileStore, NavigationPlugin, NavState } from "gridmarch/colyseus";
import { logIn, playerIdOf } from "../login.js";
import { type Offstage, Realm } from "./realm.js";

const store = fileStore(process.env.SAVES ?? "saves");

const State = schema({ nav: t.ref(NavState) });

export class RpgRoom extends Room {
  static override onAuth = logIn;
  override state = new State();
  override plugins = definePlugins({
    nav: new NavigationPlugin({
      map: fileURLToPath(new URL("public/level.tmj", import.meta.url)),
      transparent: ["water"],
      ownerOf: playerIdOf,
      whenOwnerLeaves: (owner): void => this.realm.leave(owner),
      persist: { store, key: "rpg", extra: (): Offstage => this.realm.offstage },
    }),
  });
  private realm!: Realm;

  override onCreate(): void {
    const { nav } = this.plugins;
    this.state.nav = nav.state;
    this.realm = new Realm(nav.world, nav.spawns, nav.restored?.extra as Offstage | undefined);
    this.setFixedTimestep(() => {
      nav.step();
      this.realm.play();
    }, 20);
  }

  override onJoin(client: Client): void {
    this.realm.enter(this.plugins.nav.ownerOf(client));
  }

  override onDrop(client: Client): void {
    this.allowReconnection(client, 20).catch(() => {});
  }
}
