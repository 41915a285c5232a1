import { wide } from "../device/viewport";
import { go, placeOf, replace, route } from "../state/route";
import { remembered } from "../state/stored";

/** The way in which a session is shown, if the user has chosen one. */
export const wayOf = (session: string) => remembered(`way/${session}`, "");

/** Opens a session, at an entry if one is given. The words are those of the search that found it. */
export function openSession(session: string, seq = 0, words = "") {
  const place = placeOf(seq ? { session, at: seq, words } : { session });
  if (seq) wayOf(session).value = "timeline";
  // Beside a list, one session takes the place of another, so that Back does not go through them all.
  void (wide.peek() && route.peek().page === "session" ? replace(place) : go(place));
}

export const lookOf = (session: string) =>
  remembered(`changes/${session}`, { Way: "review.session", Turn: 0, Filter: "" });
