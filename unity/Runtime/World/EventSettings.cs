using System;
using UnityEngine;

namespace Talus.Unity
{
    /// <summary>What the events of one kind must reach to be reported.</summary>
    [Serializable]
    public sealed class EventFilterSettings
    {
        [Tooltip("A kind of hit, an impact cue, or an event of a destructible's pieces.")]
        public EventKind kind = EventKind.Hit;

        [Tooltip("kg."), Min(0)]
        public float minMass;

        [Tooltip("m/s. For a hit, along the normal."), Min(0)]
        public float minSpeed;

        [Tooltip("N·s."), Min(0)]
        public float minImpulse;

        [Tooltip("m³. It does not apply to hits."), Min(0)]
        public float minVolume;

        [Tooltip("The strongest are kept. 0 is no limit."), Min(0)]
        public int maxPerStep;

        internal EventFilter ToDef()
        {
            var def = EventFilter.Defaults();
            def.MinMass = minMass;
            def.MinSpeed = minSpeed;
            def.MinImpulse = minImpulse;
            def.MinVolume = minVolume;
            def.MaxPerStep = (uint)maxPerStep;
            return def;
        }
    }

    /// <summary>How hits become cues for impact sounds.</summary>
    [Serializable]
    public sealed class ImpactCueSettings
    {
        [Tooltip("Seconds for which a body stays silent after a cue."), Min(0)]
        public float cooldown = 0.2f;

        [Tooltip("m/s below which there is no cue."), Min(0)]
        public float minSpeed = 0.5f;

        [Tooltip("m/s at which loudness reaches 1."), Min(0)]
        public float fullSpeed = 10;

        internal ImpactCues ToDef()
        {
            var def = ImpactCues.Defaults();
            def.Cooldown = cooldown;
            def.MinSpeed = minSpeed;
            def.FullSpeed = fullSpeed;
            return def;
        }
    }
}
