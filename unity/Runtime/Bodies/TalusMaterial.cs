using UnityEngine;

namespace Talus.Unity
{
    /// <summary>
    /// The properties of a surface. After changing one in code, call <see cref="TalusWorld.ApplyAsset"/>.
    /// </summary>
    [CreateAssetMenu(menuName = "Talus/Material", fileName = "Talus Material")]
    public sealed class TalusMaterial : ScriptableObject
    {
        [Tooltip("Coulomb's coefficient."), Min(0)]
        public float friction = 0.5f;

        [Tooltip("Takes the place of Friction while nothing slides, if it is more."), Min(0)]
        public float staticFriction;

        [Tooltip("The force that slows what rolls, as a share of its load."), Min(0)]
        public float rollingResistance;

        [Tooltip("The share of speed kept in a bounce."), Range(0, 1)]
        public float restitution;

        [Tooltip("How the friction of two materials becomes one value.")]
        public Combine frictionCombine = Combine.Average;

        [Tooltip("How the restitution of two materials becomes one value.")]
        public Combine restitutionCombine = Combine.Average;

        [Tooltip("The higher of two priorities chooses how friction combines."), Min(0)]
        public int frictionPriority;

        [Tooltip("The higher of two priorities chooses how restitution combines."), Min(0)]
        public int restitutionPriority;

        [Tooltip("kg/m³."), Min(0)]
        public float density = 1000;

        [Tooltip("Your own number for the surface, which hits and events report."), Min(0)]
        public int surfaceType;

        internal MaterialDef ToDef()
        {
            var def = MaterialDef.Defaults();
            def.Friction = friction;
            def.StaticFriction = staticFriction;
            def.RollingResistance = rollingResistance;
            def.Restitution = restitution;
            def.FrictionCombine = frictionCombine;
            def.RestitutionCombine = restitutionCombine;
            def.FrictionPriority = (uint)frictionPriority;
            def.RestitutionPriority = (uint)restitutionPriority;
            def.Density = density;
            def.SurfaceType = (uint)surfaceType;
            return def;
        }

        private void OnValidate() => TalusWorld.ApplyAsset(this);
    }
}
