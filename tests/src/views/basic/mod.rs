mod fields;
mod first_order;
mod paths;
