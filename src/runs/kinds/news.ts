export { note as news } from './note.ts'
