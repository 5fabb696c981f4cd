// What Python and the scripts tell each other. The game's own types are in @openrct2/types.

declare const SETTINGS: {
    protocol: number;
    port: number;
    maxSide: number;
    titles: Record<number, string>;
    jobs: Job[];
    laps: number;
    guestMass: number;
};

interface Placement extends CoordsXYZD {
    trackType: number;
    ride?: number;
    rideType?: number;
    isFromTrackDesign?: boolean;
}

interface Door extends CoordsXYZD {
    isExit: boolean;
    ride?: number;
    station?: number;
}

interface Job {
    rideType: number;
    train: string;
    pieces: Placement[];
    doors: Door[];
    settings: [setting: number, value: number][];
    trains: number;
    cars: number;
    isShuttle?: boolean;
}

interface Refusal {
    at: number | null;
    reason: string;
}

interface Option {
    label: string;
    pieces: Placement[];
}

type Area = [x: number, y: number, width: number, height: number];

interface Offer {
    label: string;
    name: string;
    cost: number;
    ratings: number[];
    colours: number[];
    job: Job;
    paths: FootpathPlaceArgs[];
    joins: CoordsXYZ[];
}

interface Reply {
    offers?: Offer[];
    options?: Option[];
    error?: string;
}
