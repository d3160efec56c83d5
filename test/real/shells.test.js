import { exactnessScenarios } from '../world/exactness-scenarios.js';
import { shellScenarios } from '../world/shell-scenarios.js';

shellScenarios('zsh');
shellScenarios('fish');
exactnessScenarios('zsh');
