// Lets Node run the sources directly. Unlike `--import tsx`, it takes effect in worker threads too.
import { register } from 'tsx/esm/api'

register()
