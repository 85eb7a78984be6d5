// What `dossier.rs` and `lesson.rs` write into the page.

type Colour = "white" | "black";
type Mark = "inaccuracy" | "mistake" | "blunder";

interface Move { number: string; san: string; uci: string | null; board: string }
interface Ply extends Move { chances: number; score: string; seconds: number | null; comment?: string }
interface Alternative { san: string; uci: string; cost: number; mark?: Mark; reply?: string }
interface Audience { rating: number; share: number; by_rating: number[]; words: string }

interface Finding {
  ply: number; side: Colour; mark: Mark; headline: string; cost: number; reason: string; motifs: string[];
  missed: boolean; better: Move[]; refutation: Move[]; audience: Audience | null; alternatives: Alternative[];
}

interface Side {
  name: string; estimated_rating: number; rating_interval: number[]; accuracy: number | null;
  inaccuracies: number; mistakes: number; blunders: number;
}

interface Game {
  white: Side; black: Side; pupil: Colour | null; event: string | null; date: string | null;
  opening: string | null; result: string; fen: string; chances: number; moves: Ply[]; findings: Finding[];
  lessons: number[]; praise: { ply: number; words: string }[];
}

interface Habit { group: string; name: string; made: number; usual: number; advice: string }
interface Player extends Side { games: number; habits: Habit[]; practise: Habit[] }
interface Dossier { games: Game[]; player: Player | null; audience_ratings: number[]; skipped: string[] }

/** What a board shows. Arrows and `last` are moves in UCI notation. */
interface Diagram {
  board: string; bottom: Colour; last?: string | null; played?: string | null; better?: string | null;
  chosen?: string; targets?: string[];
}

type Child = Node | string | null | false | undefined;
type Attributes = Record<string, string | number>;
