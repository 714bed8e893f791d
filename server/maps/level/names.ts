// What authors mean by the names that they give. Names are compared word by word, so that
// "ObjectsOnCollide", "house-collisions" and "Collision Layer" are all about collisions.

import type { Point } from "../../../shared/space.js";

export const fold = (name: string): string => name.trim().toLowerCase();

/** Some of the patterns below take the square of a word's length. */
const MAX_READ_LENGTH = 1024;

/** Lower-case words with a space between them and no digits. */
function splitWords(name: string): string {
  const spaced = name.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/gu, " ");
  return (spaced.toLowerCase().match(/\p{L}+/gu) ?? []).join(" ");
}

/** A level has few names, and each is put to many tests. */
const recentWords = new Map<string, string>();
const MAX_RECENT_NAMES = 256;

function wordsOf(name: string): string {
  if (name.length > MAX_READ_LENGTH) return splitWords(name.slice(0, MAX_READ_LENGTH));
  const known = recentWords.get(name);
  if (known !== undefined) return known;
  if (recentWords.size === MAX_RECENT_NAMES) recentWords.clear();
  const words = splitWords(name);
  recentWords.set(name, words);
  return words;
}

type NameTest = (name: string) => boolean;

/** Tests for any of these words, or its plural. */
function hasWord(words: string): NameTest {
  return matching(new RegExp(`\\b(${words.replaceAll(" ", "|")})(e?s)?\\b`));
}

/** Tests for nothing but one of them, as in "fence" or "isFence". */
function isWord(words: string): NameTest {
  return matching(new RegExp(`^(is |has )?(${words.replaceAll(" ", "|")})s?$`));
}

function matching(pattern: RegExp): NameTest {
  return (name) => name !== "" && pattern.test(wordsOf(name));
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
const MARKER = "trigger sensor event debug camera";
const isMarker = hasWord(MARKER);
const isNoBody = hasWord(`${MARKER} bullet projectile damage old backup`);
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

const FENCE = "fence fencing$ railing (hand|guard)\\s?rail banister balustrade palisade thin\\s?wall";
const hasFenceWord = hasWord(FENCE);
const deniesFence = hasWord(`${NOT}fenc\\w* shadow`);

export const meansFence: NameTest = (name) => hasFenceWord(name) && !deniesFence(name) && !isNoBody(name);
/** A line that is drawn for the game's own use, even if it is named after the fence that it runs along. */
export const meansGuideLine = hasWord("patrol waypoint trigger sensor camera");
export const meansFenceAlone = isWord(FENCE);
export const meansSides = isWord("side edge");
export const meansOneWay = isWord("one\\s?way");
export const meansTransparent = isWord("transparent see\\s?through");

const DIRECTIONS: [NameTest, Point][] = [
  [hasWord("up top north"), { x: 0, y: -1 }],
  [hasWord("down bottom south"), { x: 0, y: 1 }],
  [hasWord("left west"), { x: -1, y: 0 }],
  [hasWord("right east"), { x: 1, y: 0 }],
];

/** The steps that a text such as "fence_up" or "Left, Right" names. */
export const directionsIn = (text: string): Point[] =>
  DIRECTIONS.filter(([isNamed]) => isNamed(text)).map(([, step]) => step);

export const meansLink = hasWord("link portal teleport\\w* warp stair\\w* ladder ledge elevator");
export const meansLedge = hasWord("ledge");
export const meansDestination = hasWord("to target dest destination exit link pair twin other connect\\w*");
export const meansPatrol = hasWord("waypoint patrol path route enemy npc mob");
/** Whether a class says by its name alone what it is, so that nothing is lost if its definition is not found. */
export const speaksForItself: NameTest = (name) =>
  [mayBeWall, meansFence, isMarker, meansSpawn, meansPlayerStart, meansLink, meansPatrol].some((test) =>
    test(name),
  );
/** What opens a portal, rather than where it leads. */
export const meansControl = hasWord("by key switch button lever trigger require\\w* owner guard");
