// The larger part of an agent's hook. It is built into a file of its own, as parsing it takes over half a start of Node.
export { requireAgent } from '../agents/index.js';
export { learnWhatIsExposed, recordSettingsOf } from '../git/exposure.js';
export { KINDS } from '../operations/index.js';
export { renewCopies } from '../queue/departed.js';
export { takeNews } from '../queue/news.js';
export { recordExposed } from '../user/record.js';
export { isFirstTime } from '../user/said.js';
export { afterBackground, afterCommand } from './after-command.js';
export { whyNotStarted } from './not-started.js';
export { beforeWork } from './session-start.js';
export { enterSession } from './session.js';
export { atTurnEnd } from './turn-end.js';
