// `npm run soak [-- KILLS [SEED]]`: the random working days of the tests, for much longer.
import { playDays } from '../world/days.js';

const [kills = 10_000, seed = 1] = process.argv.slice(2).map(Number);
if (!(kills > 0) || !Number.isInteger(seed)) {
  console.error('Give a number of kills, and perhaps a whole number as the seed: npm run soak -- 2000 7');
  process.exit(2);
}
console.log(await playDays({ kills, seed }));
