export class Virtual {}
