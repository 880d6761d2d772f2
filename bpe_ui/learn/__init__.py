"""The guided tour and the worksheets."""
