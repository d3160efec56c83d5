// The part of an agent's hook that tells the news. It is built into a file of its own.
export { takeNews } from '../queue/news.js';
