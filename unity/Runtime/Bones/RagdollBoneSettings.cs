using System;
using UnityEngine;

namespace Talus.Unity
{
    /// <summary>How a bone of a ragdoll moves, and all below it.</summary>
    [Serializable]
    public sealed class RagdollBoneSettings
    {
        [Tooltip("With none, it is for the whole ragdoll.")]
        public Transform bone;

        [Tooltip("Simulated is limp. Animated follows the animation. "
            + "Powered is simulated, and pulled toward the animation.")]
        public RagdollMode mode = RagdollMode.Simulated;

        [Tooltip("What is drawn: the animation at 0, and the bodies at 1."), Range(0, 1)]
        public float blend = 1;

        [Tooltip("1/s², when powered."), Min(0)]
        public float stiffness = 1000;

        [Tooltip("1/s, when powered."), Min(0)]
        public float damping = 100;

        [Tooltip("N·m, when powered. 0 is no limit."), Min(0)]
        public float maxTorque;

        internal RagdollBoneDef ToDef()
        {
            var def = RagdollBoneDef.Defaults();
            def.Mode = mode;
            def.Blend = blend;
            def.Stiffness = stiffness;
            def.Damping = damping;
            def.MaxTorque = maxTorque;
            return def;
        }
    }
}
