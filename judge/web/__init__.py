"""The online judge: a Django site, its queue and its workers."""
