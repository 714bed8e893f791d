// What authors mean by the names that they give. Names are compared word by word, so that
// "ObjectsOnCollide", "house-collisions" and "Collision Layer" are all about collisions.

export const fold = (name: string): string => name.trim().toLowerCase();

/** Some of the patterns below take the square of a word's length. */
const MAX_READ_LENGTH = 1024;

/** Lower-case words with a space between them and no digits. */
function wordsOf(name: string): string {
  const spaced = name
    .slice(0, MAX_READ_LENGTH)
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, " ");
  return (spaced.toLowerCase().match(/\p{L}+/gu) ?? []).join(" ");
}

type NameTest = (name: string) => boolean;

/** Tests for any of these words, or its plural. */
function hasWord(words: string): NameTest {
  const pattern = new RegExp(`\\b(${words.replaceAll(" ", "|")})(e?s)?\\b`);
  return (name) => pattern.test(wordsOf(name));
}

const COLLISION = "\\w*coll?is+ion\\w* \\w*collid\\w*";
const WALL = `${COLLISION} wall obstacle solid barrier blocked blocker blocking impass[ai]ble unwalkable`;
const ONLY_WALL = new RegExp(`^(${WALL.replaceAll(" ", "|")})s?$`);
const hasCollisionWord = hasWord(COLLISION);
const hasWallWord = hasWord(
  `${WALL} \\w+wall wall(layer|tile|object) block fence bound(ary|arie)? hit\\s?box physics kollision\\w*`,
);
const NOT = "(no|non|not|un|without)\\s?";
const isDenied = hasWord(`${NOT}(coll|solid|block|wall|obstacle)\\w*`);
const isForbidden = hasWord(`${NOT}(walk\\w*|passable|traversable|navigable|go|entry)`);
const isNoBody = hasWord("trigger sensor event debug camera bullet projectile damage old backup");
const isDecoration = hasWord("deco\\w* shadow top torch light background bg");

export const meansWalkable = hasWord("walk walkable passable traversable navigable");

/** Such as "SecretWall", "isSolid" or "not walkable". */
export function mayBeWall(name: string): boolean {
  return isForbidden(name) || (hasWallWord(name) && !isDenied(name));
}

/** Beyond doubt, as "house-collisions" is. A layer named "Wall" is often only the picture of one. */
export const meansCollision: NameTest = (name) =>
  hasCollisionWord(name) && !isDenied(name) && !isNoBody(name);

/** Nothing but a word for a wall. */
export const meansWall: NameTest = (name) => mayBeWall(name) && ONLY_WALL.test(wordsOf(name));

/** Such as "stone_wall", but not "wall_shadow". */
export const isKindOfWall: NameTest = (name) => mayBeWall(name) && !isDecoration(name) && !isNoBody(name);

export const mayBeFloor = hasWord(
  "floor ground grass road path sand bridge carpet ladder stair door open empty walkable platform deco\\w*",
);
export const mayBeObstacle = hasWord(
  "water lava rock stone tree forest cliff mountain pit hole void building",
);

/** Such as "onBreak": a group of properties that describes some other time or thing than its owner. */
export const describesOther = hasWord(
  "^(on|when|after|before|if|once|while) broken destroyed dead opened next drop loot projectile",
);

export const deniesSpawn: NameTest = (name) =>
  /(?<!si)despawn|\b(no|non|not|never|anti|un) ?(\w+ )?spawn|spawn ?(block|exclu|free|forbid)/.test(
    wordsOf(name),
  );
export const meansSpawn: NameTest = (name) => /spawn/i.test(name) && !deniesSpawn(name);
export const meansPlayerStart: NameTest = (name) =>
  /^(player|hero|(player |hero )?start( point| position)?)$/.test(wordsOf(name));

export const meansLink = hasWord("link portal teleport\\w* warp stair\\w* ladder ledge elevator");
export const meansDestination = hasWord("to target dest destination exit link pair twin other connect\\w*");
export const meansPatrol = hasWord("waypoint patrol path route enemy npc mob");
/** What opens a portal, rather than where it leads. */
export const meansControl = hasWord("by key switch button lever trigger require\\w* owner guard");
