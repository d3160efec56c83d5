import { shellScenarios } from '../world/shell-scenarios.js';

shellScenarios('zsh');
shellScenarios('fish');
