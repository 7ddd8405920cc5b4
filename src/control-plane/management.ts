/** What rendering must know of the management cluster. */
export interface Management {
  /** Its admission gives each namespace's pods their user IDs, and refuses others. */
  assignsUserIDs: boolean;
}
