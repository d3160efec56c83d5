// The larger part of an agent's hook. It is built into a file of its own, as parsing it takes over half a start of Node.
export { requireAgent } from '../agents/index.js';
export { isFirstTime } from '../user/once.js';
export { afterBackground, afterCommand } from './hook/after-command.js';
export { beforeWork } from './hook/session-start.js';
export { atTurnEnd } from './hook/turn-end.js';
export { recordExposed } from '../user/record.js';
export { learnWhatIsExposed, recordSettingsOf } from '../git/exposure.js';
export { OPERATIONS } from '../operations/index.js';
export { renewCopies } from '../queue/departed.js';
export { takeNews } from '../queue/news.js';
export { enterSession } from './hook/session.js';
export { whyNotStarted } from './hook/not-started.js';
